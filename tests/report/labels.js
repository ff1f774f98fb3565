// The labels that overlap or are cut off in each figure of the page.
[...document.querySelectorAll("figure")].flatMap((figure) => {
  const bytes = Uint8Array.from(atob(figure.querySelector("img").src.split(",")[1]), (letter) => letter.charCodeAt(0));
  const drawing = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml").documentElement;
  const stage = document.createElement("div");
  stage.attachShadow({ mode: "open" }).append(drawing);
  stage.style = "all: initial; position: fixed";
  document.body.append(stage);
  const sheet = drawing.getBoundingClientRect();
  const labels = [...drawing.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  stage.remove();
  const found = [];
  labels.forEach(([text, box], place) => {
    if (Math.max(sheet.left - box.left, box.right - sheet.right, sheet.top - box.top, box.bottom - sheet.bottom) > 2) {
      found.push(`${figure.id}: ${text} is cut off`);
    }
    for (const [other, rival] of labels.slice(0, place)) {
      const across = Math.min(box.right, rival.right) - Math.max(box.left, rival.left);
      const down = Math.min(box.bottom, rival.bottom) - Math.max(box.top, rival.top);
      if (across > 1 && down > 1) found.push(`${figure.id}: ${text} overlaps ${other}`);
    }
  });
  return found;
});
