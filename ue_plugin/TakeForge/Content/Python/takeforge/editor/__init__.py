"""Reading and writing what is in the editor. Nothing here knows a tool."""
