# Sourced by test.sh and .ci/run. It adds the checkers, and a screen for the journeys.
extras='[dev]'
more_packages='xvfb openbox xdotool xclip'
. "$root/resources/scripts/setup.sh"
