from socialminer.cli.main import main

raise SystemExit(main())
