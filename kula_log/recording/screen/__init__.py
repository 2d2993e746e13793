"""The recording screen: a page in the browser, and the server behind it."""
