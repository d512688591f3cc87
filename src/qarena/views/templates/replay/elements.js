// Making elements. All text goes in as text, never as HTML.

const $ = (selector) => document.querySelector(selector);

function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** A row of a table, with a heading. Its title shows when the pointer rests on it. */
function row(name, cells, className = "", title = "") {
  return Object.assign(element("tr", className, element("th", "", name), ...cells), { title });
}

function numberCell(text, className = "") {
  return element("td", `number ${className}`, text);
}
