// Small builders of the panel's elements and controls.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeTextField,
  type Checkbox,
  type TextField,
} from '@vscode/webview-ui-toolkit';
import type { Selection } from 'd3';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox(), vsCodeTextField());

export type Box<E extends Element = HTMLElement> = Selection<E, unknown, null, undefined>;

export function element(parent: Box, tag: string, className?: string, text?: string): Box {
  const made = parent.append<HTMLElement>(tag).attr('class', className ?? null);
  return text === undefined ? made : made.text(text);
}

export function button(
  parent: Box,
  label: string,
  onClick: () => void,
  appearance: 'primary' | 'secondary' | 'icon' = 'secondary',
): Box {
  return element(parent, 'vscode-button', undefined, label).property('appearance', appearance).on('click', onClick);
}

/** Looks like a link. It has no address, so nothing in a report can become one. */
export function link(parent: Box, label: string, onClick: () => void): Box {
  return element(parent, 'button', 'link', label).attr('type', 'button').on('click', onClick);
}

export function checkbox(parent: Box, label: string, onChange: (checked: boolean) => void): Checkbox {
  // The toolkit labels it "Checkbox" when it is attached without text.
  const box = parent.append<Checkbox>('vscode-checkbox').text(label).attr('aria-label', label).node()!;
  // The toolkit also fires this when our own code sets the value.
  box.addEventListener('change', () => onChange(box.checked));
  return box;
}

export function textField(parent: Box, label: string, onInput: (value: string) => void): TextField {
  const field = parent
    .append<TextField>('vscode-text-field')
    .attr('placeholder', label)
    .attr('aria-label', label)
    .node()!;
  field.addEventListener('input', () => onInput(field.value));
  return field;
}

/** Redraws a section only when what it shows has changed, so that a live update keeps focus and scroll. */
export function section<T>(parent: Box, draw: (box: Box, data: T) => void): (data: T) => void {
  let drawn: string | undefined;
  return (data) => {
    const key = JSON.stringify(data) ?? '';
    if (key === drawn) return;
    drawn = key;
    draw(parent.text(''), data);
  };
}

export function folded(parent: Box, title: string): Box {
  const details = element(parent, 'details');
  element(details, 'summary', undefined, title);
  return details;
}
