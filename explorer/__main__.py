from explorer.launch import main

raise SystemExit(main())
