"""The apps, their routes, the guard and the pages."""
