"""From a request to its reply, on plain data. It knows nothing of servers, sockets or threads."""
