"""The live page: Panel sessions, the workers behind them, and the server."""
