# Run through `npm run package`, which builds dist/ and says where Electron is.
appId: dev.headwater.app
directories:
  output: release
  buildResources: resources
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null
icon: resources/icon.png
protocols:
  name: Headwater
  schemes: [headwater]
extraResources:
  - LICENSE

files:
  - dist/{engine,main,preload,renderer}/**
  - '!dist/*/.sources'
  # Sources, and the builds of SQLite for other machines.
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!node_modules/node-addon-api'
  - '!node_modules/protobufjs/dist'
  # ssh2 runs without its optional native parts, which are built for one version of Node.
  - '!node_modules/{cpu-features,nan,buildcheck}/**'
  - '!node_modules/ssh2/{test,examples,lib/protocol/crypto/{src,build}}'
  - '!node_modules/**/*.map'
# The native modules use Node-API, so their prebuilt binaries run in Electron as they are.
npmRebuild: false
electronLanguages: en-US

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true

mac:
  # The updater needs the zip.
  target: [dmg, zip]
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: resources/entitlements.plist
  entitlementsInherit: resources/entitlements.plist

win:
  target: nsis

# No AppImage: its launcher turns Chromium's sandbox off where user namespaces are restricted.
linux:
  target: tar.gz
  executableName: headwater
  category: Development
  # With runAsNode off, the CLI runs on plain Node, which cannot read an asar. Linux checks no asar's integrity.
  asarUnpack:
    - package.json
    - dist/main/**
    - node_modules/**
  extraFiles:
    - from: resources/linux/headwater
      to: bin/headwater
    - from: resources/icon.png
      to: icon.png
