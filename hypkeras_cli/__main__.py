from hypkeras_cli.main import main

raise SystemExit(main())
