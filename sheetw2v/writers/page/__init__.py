"""The lesson as one live page. What runs in the browser is in templates/page/."""
