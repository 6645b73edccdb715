const input = document.getElementById("filter");
const rows = [...document.querySelectorAll("#recipes > li")].map((row) => ({
  row,
  text: `${row.dataset.slug} ${row.textContent}`.toLowerCase(),
}));

function filter() {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
  const shown = rows.filter(({ row }) => !row.hidden).length;
  document.getElementById("shown").textContent = words.length ? `${shown} of ${rows.length}` : "";
}

input.addEventListener("input", filter);
addEventListener("pageshow", filter); // on the way back, the browser fills the box in again
input.parentElement.hidden = false;
