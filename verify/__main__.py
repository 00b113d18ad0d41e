import sys

if __name__ == "__main__":
    try:
        from verify.cli.app import main
    except KeyboardInterrupt:
        sys.exit(130)
    main()
