"""The visits that follow a poll: results to check, pages to read, links, threads and blogrolls."""
