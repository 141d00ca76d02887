"""What the browser is sent: a document, and inside it sheets, each one picture with its surroundings."""
