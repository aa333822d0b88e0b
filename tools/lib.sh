# What ./dev and the packaging scripts share. Source it from the root of the project.
# shellcheck shell=bash disable=SC2034

# Debian's modules are installed for Debian's Python, which need not be the first on the path.
python=/usr/bin/python3
[[ -x $python ]] || ! command -v python3 >/dev/null || python=python3

last_release=863ffda
program_targets=(daemon/a3dd client-debug/a3dctl)
component_target=client-component/a3d.so

say() {
    printf 'dev: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# need GROUP...: installs what is missing from those groups of tools/packages.txt.
need() {
    local group names wanted=()
    while read -r group names; do
        # shellcheck disable=SC2206 # The names are split on purpose.
        [[ " $* " != *" $group "* ]] || wanted+=($names)
    done < <(grep -v '^#' tools/packages.txt)
    need_packages "${wanted[@]}"
}

# need_packages NAME...: installs those Debian packages, or says what to install.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        [[ -n ${A3D_NO_INSTALL:-} ]] ||
            die "this is not Debian. Install the equivalents of these, then set A3D_NO_INSTALL=1: $*"
    fi
    [[ -z ${A3D_NO_INSTALL:-} ]] || return 0
    local name present missing=() root=()
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for name; do
        grep -qxF "installed ${name%:*}" <<<"$present" || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${root[@]}" apt-get update -qq >&2
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build VARIANT [TARGET...]: configures build/VARIANT if it is new, and compiles.
build() {
    local variant=$1 folder=build/$1 compilers=() options=() log
    local checked=(--buildtype=debug -Doptimization=1 -Dwerror=true -Db_lundef=false)
    case $variant in
    release) ;;
    x86) options=(--cross-file tools/cross/x86.ini) ;;
    asan) options=("${checked[@]}" '-Db_sanitize=address,undefined' -Dc_args=-fno-sanitize-recover=all) ;;
    tsan) options=("${checked[@]}" -Db_sanitize=thread) ;;
    fuzz)
        compilers=(CC=clang CXX=clang++)
        options=("${checked[@]}" '-Db_sanitize=address,undefined' -Dc_args=-fno-sanitize-recover=all -Dfuzz=true)
        ;;
    *) die "no such variant: $variant" ;;
    esac
    # Where the packages were installed, a missing Recast is a fault, and would drop its tests unseen.
    if [[ -n ${A3D_NO_INSTALL:-} ]]; then options+=(-Drecast=auto); else options+=(-Drecast=enabled); fi
    if [[ ! -f $folder/build.ninja ]]; then
        log=$(env "${compilers[@]}" meson setup "$folder" "${options[@]}" 2>&1) || die "$log"
    fi
    say "building $folder"
    ninja -C "$folder" --quiet "${@:2}" >&2
    if [[ $variant == release ]]; then
        ln -sf release/daemon/a3dd release/client-debug/a3dctl build/
    fi
}

# Builds the daemon and the component of the last release in build/released, if git has that commit.
build_released() {
    local source=build/released-source log
    git cat-file -e "$last_release^{commit}" 2>/dev/null || return 0
    if [[ ! -f build/released/build.ninja ]]; then
        mkdir -p "$source"
        git archive "$last_release" | tar -x -C "$source"
        log=$(meson setup build/released "$source" --buildtype=plain -Dtests=false 2>&1) || die "$log"
    fi
    say "building build/released"
    ninja -C build/released --quiet daemon/a3dd "$component_target" >&2
}

# Points the release build at Jolt, which it installs if micromamba is at hand.
find_jolt() {
    local prefix=${JOLT_PREFIX:-$PWD/build/jolt}
    if [[ ! -d $prefix/include/Jolt ]] && command -v micromamba >/dev/null; then
        say "installing Jolt, the peer of the benchmarks"
        micromamba create -y -q -p "$prefix" -c conda-forge jolt-physics=5.5 >&2 || true
    fi
    if [[ -d $prefix/include/Jolt ]]; then
        build release build.ninja
        meson configure build/release -Djolt="$prefix" >/dev/null
    else
        say "rows that compare with Jolt are skipped: install micromamba, or set JOLT_PREFIX"
    fi
}

# lay_out FOLDER COMPONENT PROGRAM...: puts a3d where a server looks for it. models.json is the owner's alone.
lay_out() {
    local folder=$1
    install -D -m 755 -t "$folder/components" "$2"
    install -m 755 -t "$folder" "${@:3}"
    install -D -m 644 -t "$folder/qawno/include" client-pawn/*.inc
    install -D -m 644 client-pawn/models.json "$folder/scriptfiles/3dandreas/models.built-in.json"
}
