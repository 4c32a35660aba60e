# Sets SEAWEEDFS_PROGRAM, unless it is set, to conda-forge's build of this S3 server, which micromamba installs the first time.
if [ -z "${SEAWEEDFS_PROGRAM:-}" ]; then
    prefix=/var/tmp/mailfathom-seaweedfs-$(id -u)
    export SEAWEEDFS_PROGRAM="$prefix/bin/weed"
    if [ -e "$prefix" ] && [ ! -O "$prefix" ]; then
        echo "$prefix is another user's. Set SEAWEEDFS_PROGRAM to the weed program of SeaweedFS 4.18." >&2
        exit 1
    elif [ ! -x "$SEAWEEDFS_PROGRAM" ]; then
        command -v micromamba >/dev/null || {
            echo "Set SEAWEEDFS_PROGRAM to the weed program of SeaweedFS 4.18, or install micromamba." >&2
            exit 1
        }
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge seaweedfs=4.18 >&2
    fi
fi
