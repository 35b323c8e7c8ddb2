"""Writing all the exports of a project, with as little work as the change calls for."""
