-- Runs once, on an empty volume. Pipeline pods hold Optuna's password, which opens nothing else.
\getenv mlflow_password MLFLOW_PASSWORD
\getenv optuna_password OPTUNA_PASSWORD

CREATE ROLE mlflow LOGIN PASSWORD :'mlflow_password';
CREATE ROLE optuna LOGIN PASSWORD :'optuna_password';
CREATE DATABASE mlflow OWNER mlflow;
CREATE DATABASE optuna OWNER optuna;
REVOKE CONNECT ON DATABASE mlflow, optuna, postgres FROM PUBLIC;
