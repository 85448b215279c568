"""Social Miner: topics, trends, reading lists and experts from blog, news and social posts."""
