/** The command line reaches the functions only through local/. */
export { pipelinesFor } from "../functions/load.js";
