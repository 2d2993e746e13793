"""The post-mortem's words, charts and tables. The dashboard and the report only lay them out."""
