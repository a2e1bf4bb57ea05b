"""`python -m cflesson`, for machines where pip's scripts folder is not on the PATH."""

from cflesson.cli import main

if __name__ == "__main__":
    main()
