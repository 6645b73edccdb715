import { publish } from "../_shared/verdict.js";

publish({ project: "quill-core", issue: 7 }, "browser", () => {
  const pieces = Array.from(new Intl.Segmenter().segment("e\u0301"), (piece) => piece.segment);
  return { reproduced: pieces.length > 1, message: `An e with an accent wraps in ${pieces.length} piece.`, result: { pieces } };
});
