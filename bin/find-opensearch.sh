# Sets OPENSEARCH_HOME, unless it is set, to conda-forge's build, which micromamba installs the first time.
if [ -z "${OPENSEARCH_HOME:-}" ]; then
    # Not under root's home: OpenSearch refuses to run as root, and another user has to read it.
    prefix=/var/tmp/mailfathom-opensearch-$(id -u)
    export OPENSEARCH_HOME="$prefix/libexec/opensearch"
    if [ -e "$prefix" ] && [ ! -O "$prefix" ]; then
        echo "$prefix is another user's. Set OPENSEARCH_HOME to an unpacked OpenSearch 3.5." >&2
        exit 1
    elif [ ! -d "$OPENSEARCH_HOME/plugins" ]; then
        command -v micromamba >/dev/null || {
            echo "Set OPENSEARCH_HOME to an unpacked OpenSearch 3.5, or install micromamba." >&2
            exit 1
        }
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge opensearch=3.5.0 >&2
        mkdir "$OPENSEARCH_HOME/plugins"
    fi
fi
