// Wraps the modules of build-web/ into dist/web/ and dist/gpuassay-VERSION.tgz. `make web` runs this.
import { buildPackage } from "./package.js";
import { buildPage } from "./page.js";

await buildPackage(await buildPage());
