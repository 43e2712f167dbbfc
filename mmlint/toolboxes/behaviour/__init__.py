"""What framework classes do, where their source cannot tell. Every class name that mmlint knows stands here."""
