"""The configs of evaluation tools, with the files, templates and regexes that they use."""
