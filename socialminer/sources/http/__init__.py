"""The one way out to the network. Everything that is fetched goes through `client.Client`."""
