"""What the site shows. `reader.open_site` reads the store, and each kind of page has a module that fills it."""
