"""The part that each column plays. No other stage decides that."""
