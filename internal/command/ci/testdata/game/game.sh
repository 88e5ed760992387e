# Version 2 renamed hp to health.
exec sed 's/"version": *1/"version":2/; s/"hp"/"health"/' "$1" >"$2"
