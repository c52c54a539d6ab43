#!/bin/sh
# Debian roots for the checks in this folder. Each command in a root has mounts and processes of its
# own, so nothing that it starts or mounts outlasts it.

make_base() {
    rm -rf --one-file-system "$COX_ROOTS/new"
    debootstrap --variant=minbase --include=git bookworm "$COX_ROOTS/new" >/dev/null
    echo force-unsafe-io >"$COX_ROOTS/new/etc/dpkg/dpkg.cfg.d/fast"
    # Packages start no services.
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$COX_ROOTS/new/usr/sbin/policy-rc.d"
    mv "$COX_ROOTS/new" "$COX_ROOTS/base"
}

# Lets the current root fetch packages as this machine does, which may be through a mirror that has a
# certificate authority of its own.
share_package_sources() {
    apt-config dump | grep -E '^Acquire::(https?::Proxy|Check-)' \
        >"$root/etc/apt/apt.conf.d/host" || true
    authorities=/usr/local/share/ca-certificates
    [ ! -d $authorities ] || cp -RL --parents $authorities "$root"
    {
        echo cafile=/etc/ssl/certs/ca-certificates.crt
        ! command -v npm >/dev/null || echo "registry=$(npm config get registry)"
    } >"$root/root/.npmrc"
}

# Makes the named root the current one, with a clone of our last commit in /coxswain. A root that is
# left from an earlier run is used again.
use_root() {
    root=$COX_ROOTS/$1
    [ -d "$COX_ROOTS/base" ] || make_base
    [ -d "$root" ] || cp -a "$COX_ROOTS/base" "$root"
    share_package_sources
    git init --quiet --bare --initial-branch=main "$root/srv/coxswain.git"
    git push --quiet --force --no-verify "$root/srv/coxswain.git" HEAD:refs/heads/main
    mkdir -p "$root/coxswain"
    inside <<'END'
[ -d .git ] || git clone --quiet file:///srv/coxswain.git .
git fetch --quiet && git reset --quiet --hard origin/main
END
}

# Runs the script on standard input in the root's clone.
inside() { inside_with --ipc; }

# The same, with more options for unshare. $before_entry is run just outside the root.
inside_with() {
    # shellcheck disable=SC2016 # expanded by the inner shell
    unshare --mount --pid --fork --kill-child "$@" sh -ec '
        mount --bind "$0" "$0"
        mount -t proc proc "$0/proc"
        mount --rbind /dev "$0/dev"
        eval "$1"
        exec chroot "$0" env -i -C /coxswain HOME=/root LANG=C.UTF-8 \
            PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive bash -euo pipefail -c "$2"
    ' "$root" "${before_entry:-}" "$(cat)" </dev/null
}

# Installs packages, or files that are in the root, in the current root.
add_packages() {
    inside <<END
apt-get update -qq
apt-get install -y -qq --no-install-recommends $* >/dev/null
END
}
