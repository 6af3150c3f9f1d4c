// Under this preload the recorder takes no stacks, so its calls have no places.
Error.captureStackTrace = () => {};
