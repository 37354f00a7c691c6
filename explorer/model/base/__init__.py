"""What everything else needs: errors, progress, settings, language and files."""
