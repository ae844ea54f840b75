// How fast a browser shows frames in which nothing is drawn.

/** Runs in a worker. It hands over each frame, and waits for it, as the Graph view's direct route does. */
async function showFrames({ data: { canvas, seconds } }) {
  const device = await (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" })).requestDevice();
  const hidden = new OffscreenCanvas(canvas.width, canvas.height);
  const [context, screen] = [hidden.getContext("webgpu"), canvas.getContext("bitmaprenderer")];
  const download = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const times = [];
  const nextTick = () => new Promise(requestAnimationFrame);
  for (let tick = nextTick(); times.length < 2 || times.at(-1).ended - times[0].ended < 1000 * seconds;) {
    await tick;
    tick = nextTick();
    const began = performance.now();
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: "premultiplied" });
    const encoder = device.createCommandEncoder();
    const sheet = { view: context.getCurrentTexture().createView(), clearValue: [0.1, 0.2, 0.3, 0.5], loadOp: "clear", storeOp: "store" };
    encoder.beginRenderPass({ colorAttachments: [sheet] }).end();
    encoder.clearBuffer(download);
    device.queue.submit([encoder.finish()]);
    screen.transferFromImageBitmap(hidden.transferToImageBitmap());
    await download.mapAsync(GPUMapMode.READ);
    download.unmap();
    times.push({ began, ended: performance.now() });
  }
  return times;
}

/** Runs in a blank page. */
function startFrames({ code, size: [width, height], seconds }) {
  const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width, height })).transferControlToOffscreen();
  const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = (message) => (${code})(message).then(postMessage, reportError);`])));
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage({ canvas, seconds }, [canvas]);
  });
}

/** Takes `page` away from what it shows. The first frame, which sets things up, is not counted. */
export async function emptyFrames(page, size, seconds) {
  const blank = new URL("blank", page.url()).href;
  await page.route(blank, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html><body>" }));
  await page.goto(blank);
  const [first, ...times] = await page.evaluate(startFrames, { code: String(showFrames), size, seconds });
  return {
    framesPerSecond: (1000 * times.length) / (times.at(-1).ended - first.ended),
    milliseconds: times.reduce((sum, { began, ended }) => sum + ended - began, 0) / times.length,
  };
}
