#!/usr/bin/env bash
# Builds the image and applies the Terraform in this folder. See docs/running.md.
set -euo pipefail
cd "$(dirname "$0")"

fail() {
    echo "Error: $1" >&2
    exit 1
}

project=${GOOGLE_CLOUD_PROJECT:-}
[ -n "$project" ] || fail "Name the project: GOOGLE_CLOUD_PROJECT=my-project make deploy"
terraform=$(command -v tofu || command -v terraform) || fail "Install OpenTofu or Terraform."
command -v gcloud > /dev/null || fail "Install the Google Cloud CLI."
command -v docker > /dev/null || fail "Install Docker."

# First, so that nothing is created in the cloud for an image that does not build.
docker build --platform linux/amd64 --tag alphasieve ..

# Terraform needs these two in order to switch on the rest.
gcloud services enable --project "$project" \
    cloudresourcemanager.googleapis.com serviceusage.googleapis.com
"$terraform" init -input=false

# The service cannot be created before its image and its secrets are there.
"$terraform" apply -var "project=$project" -var image=pending \
    -target google_artifact_registry_repository.images -target google_secret_manager_secret.keys

for pair in $("$terraform" output -raw secrets 2> /dev/null); do
    variable=${pair%=*} secret=${pair#*=}
    if [ -n "${!variable:-}" ]; then
        printf %s "${!variable}" | gcloud secrets versions add "$secret" --project "$project" --data-file -
    elif [ -z "$(gcloud secrets versions list "$secret" --project "$project" --filter state=ENABLED --format 'value(name)')" ]; then
        fail "The secret $variable has no value yet. Export $variable and run this again."
    fi
done

repository=$("$terraform" output -raw repository)
gcloud auth configure-docker --quiet "${repository%%/*}"
docker tag alphasieve "$repository/server"
docker push "$repository/server"
image=$(gcloud artifacts docker images describe "$repository/server:latest" \
    --format 'value(image_summary.fully_qualified_digest)')

"$terraform" apply -var "project=$project" -var "image=$image"
