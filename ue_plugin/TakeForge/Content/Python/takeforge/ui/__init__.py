"""What the animator clicks: menus, panels, dialogs and Blueprint nodes."""
