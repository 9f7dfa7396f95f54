"""The experiments of "Make it go viral": which sentences of an article a post will pick up."""
