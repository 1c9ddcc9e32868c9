"""Where the frozen app starts."""

from kinecoach.cli.main import main

main()
