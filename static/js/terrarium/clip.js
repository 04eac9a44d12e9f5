/** A few seconds of the view, as a video file. */

import { download } from "../files.js";
import { toast } from "../toasts.js";

const SECONDS = 8;

/** @param {import("./stage.js").Stage} stage @param {number} tick */
export async function saveClip(stage, tick) {
  const stream = stage.surface.canvas.captureStream(30);
  const recorder = new MediaRecorder(stream, { videoBitsPerSecond: 8e6 });
  const finished = new Promise((resolve) => recorder.addEventListener("dataavailable", ({ data }) => resolve(data)));
  recorder.start();
  toast(`Filming the view for ${SECONDS} seconds…`, { topic: "clip" });
  // A paused world paints no frames of its own.
  const repainting = setInterval(() => (stage.dirty = true), 200);
  setTimeout(() => recorder.stop(), 1000 * SECONDS);
  const film = await finished;
  clearInterval(repainting);
  for (const track of stream.getTracks()) track.stop();
  download(`terrarium-tick-${tick}.${film.type.includes("mp4") ? "mp4" : "webm"}`, film);
  toast("The clip is saved.", { topic: "clip" });
}
