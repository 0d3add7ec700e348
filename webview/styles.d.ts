// The bundler turns an imported style sheet into panel.css.
declare module '*.css';
