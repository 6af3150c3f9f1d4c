// Under this preload the recorder takes no stacks, so its calls have no places. Express needs them while it loads.
setImmediate(() => (Error.captureStackTrace = () => {}));
