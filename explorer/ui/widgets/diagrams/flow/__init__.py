"""A transformer drawn as a flow of its tokens' vectors."""
