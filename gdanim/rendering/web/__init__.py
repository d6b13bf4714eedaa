"""Records a figure as draw calls, for the web player to replay."""
