# Each folder depends only on those before it.
