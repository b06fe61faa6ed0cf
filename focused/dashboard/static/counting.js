// The overview of a large store is being worked out.

setTimeout(() => location.reload(), 1000);
