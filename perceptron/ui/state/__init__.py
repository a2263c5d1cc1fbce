"""The one state that decides what is shown, and the widgets that show and change it."""
