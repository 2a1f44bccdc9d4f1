import { sharedErrors, type Topic } from '../translation.js';

export const faults: Topic<'faults'> = ({ count }) => ({
  errors: {
    ...sharedErrors({
      siteFault: 'L’assistant est mal configuré sur ce site. Veuillez prévenir le responsable du site.',
      connectionLost: 'La connexion a été perdue avant la fin de la réponse.',
      unavailable: 'L’assistant est indisponible pour le moment.',
      busy: 'L’assistant reçoit trop de demandes en ce moment.',
      noCredit: 'Le site a épuisé son quota pour l’assistant. Veuillez prévenir le responsable du site.',
      tooLong: 'Cette conversation est devenue trop longue. Démarrez-en une nouvelle pour continuer.',
      noPlan: 'L’assistant n’a pas pu établir de plan valable. Essayez de reformuler votre demande.',
    }),
    network_error: 'L’assistant est injoignable. Vérifiez votre connexion.',
    sync_unreachable: 'Cela n’a pas été fait, car le site était injoignable. Réessayez.',
    stream_stalled: 'L’assistant a cessé de répondre.',
    unauthorized: 'Vous devez vous connecter pour utiliser l’assistant.',
    other: 'Une erreur s’est produite.',
    upstream_auth_failed:
      'La clé du site pour le modèle d’IA a été refusée. Veuillez prévenir le responsable du site.',
    user_changed: 'Une autre personne s’est connectée. La demande ne s’est donc pas poursuivie.',
    upload_too_slow: 'L’envoi de votre message a pris trop de temps. Vérifiez votre connexion et réessayez.',
    forbidden: 'Vous n’avez pas accès à l’assistant ici.',
    upstream_timeout: 'L’assistant a mis trop de temps à répondre.',
    upstream_rejected: 'Le modèle d’IA n’a pas accepté cette demande.',
    budget_exceeded:
      'La limite d’utilisation de l’assistant est atteinte pour le moment. Veuillez revenir plus tard.',
    auth_unavailable:
      'Le site ne peut pas vérifier votre identité pour le moment. Veuillez réessayer plus tard.',
    sign_in_not_accepted:
      'L’assistant ne fonctionne pas avec l’authentification de ce site. Veuillez prévenir le responsable du site.',
    headers_failed: 'Votre identité n’a pas pu être confirmée. Actualisez la page ou reconnectez-vous.',
    body_too_deep:
      'Cette demande est trop complexe pour l’assistant. Démarrez une nouvelle conversation pour continuer.',
    content_filter:
      'Le filtre de contenu du modèle d’IA a bloqué cette réponse. Essayez de reformuler votre demande.',
    malformed_tool_call: 'L’assistant n’a pas pu lancer une action dont il avait besoin.',
    empty_reply: 'L’assistant n’a donné aucune réponse.',
    repetitive_reply: 'L’assistant se répétait et a été arrêté. Essayez de reformuler votre demande.',
    reply_too_large: 'La réponse de l’assistant était trop longue pour être affichée.',
    approver_failed: 'La demande d’approbation n’a pas pu être envoyée.',
    message_too_long: 'Ce message est trop long. Raccourcissez-le, puis renvoyez-le.',
    attachments_too_large:
      'Ces fichiers sont trop volumineux pour un seul message. Retirez-en, puis renvoyez-le.',
    storage_failed: 'La progression n’a pas pu être enregistrée. Réessayez dans un instant.',
    storage_full:
      'La progression n’a pas pu être enregistrée dans ce navigateur. Libérez de l’espace, puis réessayez.',
    session_full: 'Cette conversation est pleine. Démarrez-en une nouvelle pour continuer.',
    record_too_large:
      'Une partie de cette conversation est trop volumineuse pour être enregistrée. Démarrez-en une nouvelle pour continuer.',
    user_storage_full:
      'Votre espace de conversations est plein. Supprimez-en dans l’historique, puis réessayez.',
    no_user:
      'Connectez-vous pour utiliser l’assistant. Ce site conserve les conversations dans votre compte.',
    navigation_failed: 'La page nécessaire à cette demande n’a pas pu être ouverte.',
    page_not_ready: 'La page n’a pas fini de se charger. La demande ne s’est donc pas poursuivie.',
    damaged_record:
      'Une partie de cette conversation est illisible. Démarrez-en une nouvelle pour continuer.',
    part_unavailable: 'Une partie de l’assistant n’a pas pu être chargée. Réessayez ou actualisez la page.',
    newer_format:
      'Cette conversation a été enregistrée par une version plus récente. Actualisez la page ou démarrez une nouvelle conversation.',
  },
  refusals: {
    denied: (reason) =>
      reason ? `Vous avez refusé cette action : ${reason}` : 'Vous avez refusé cette action.',
    denied_by_approver: (reason) =>
      reason ? `L’approbateur a refusé cette action : ${reason}` : 'L’approbateur a refusé cette action.',
  },
  blockedBy: (title) => `Cette action n’a pas été exécutée, car « ${title} » n’a pas abouti.`,
  atLine: (line) => `Voir la ligne ${count(line)} du code.`,
  mayHaveHappened: (cause) => `${cause} L’action a peut-être tout de même été effectuée.`,
  callNotes: {
    confirmed_by_user: 'Vous avez confirmé que cette action a été effectuée.',
    skipped_by_user:
      'Cette action a peut-être été effectuée. Vous avez choisi de ne pas l’exécuter à nouveau.',
    page_changed: 'La page avait changé. Rien n’a donc été fait.',
    approval_expired: 'Faute d’approbation à temps, cette action n’a pas été exécutée.',
    awaiting_approval: 'Cette action attend déjà une approbation, qui n’a donc pas été redemandée.',
    withdrawn: 'Vous avez retiré cette demande.',
    removed_by_user: 'Vous avez exclu cette action du plan.',
    unticked: 'Vous avez exclu cette action.',
    result_unticked:
      'Le plan s’est arrêté, car son étape suivante avait besoin d’une modification que vous avez exclue.',
    changes_requested: 'Vous avez demandé des changements dans le plan.',
    plan_required: 'L’assistant a été invité à établir d’abord un plan.',
    invalid_plan: 'Le plan de l’assistant comportait une erreur. Rien n’a donc été exécuté.',
    already_done: 'Cette action était déjà effectuée et n’a donc pas été exécutée à nouveau.',
    not_run: 'La demande ou son plan a pris fin avant l’exécution de cette action.',
    cut_short: 'La demande a pris fin avant que cette action se termine.',
    cancelled: 'Cette action a été arrêtée avant la fin.',
    reconciled: 'Cette action a été interrompue, mais le site a confirmé qu’elle a été effectuée.',
    done_later: 'Une demande ultérieure a effectué cette modification.',
    sub_agent_ended: 'Le sous-agent s’est arrêté avant la fin de cette action.',
    sub_agent_timeout: 'Le sous-agent a manqué de temps.',
    tool_error: 'Le site n’a pas pu effectuer cette action.',
    tool_busy: 'Le site était trop sollicité pour effectuer cette action.',
    tool_threw: 'Une erreur s’est produite sur le site.',
    tool_timeout: 'Le site a mis trop de temps à répondre.',
    tool_unavailable: 'Cette action est indisponible pour le moment.',
    too_many_restarts: 'Interrompue trop souvent, cette action n’a pas été retentée.',
    invalid_arguments: 'L’assistant s’est trompé dans les données. Cette action n’a donc pas été exécutée.',
    invalid_result: 'La réponse du site n’a pas pu être lue en entier.',
    unresolved_reference: 'Une étape précédente n’a pas fourni ce dont celle-ci a besoin.',
    unsourced_value:
      'L’assistant a utilisé une donnée qui ne vient ni de vous ni du site. Cette action n’a donc pas été exécutée.',
    wrong_order: 'L’assistant s’est trompé dans l’ordre des étapes. Cette action n’a donc pas été exécutée.',
    used_after_delete: 'Cette action serait en conflit avec une suppression et n’a donc pas été exécutée.',
    not_permitted: 'Vous n’avez pas l’autorisation d’effectuer cette action.',
    rule_denied: 'Ce site n’autorise pas cette action.',
    rate_limited: 'Cette action a été utilisée trop souvent. Réessayez plus tard.',
    no_approver: 'Cette action nécessite l’approbation d’un tiers, mais personne ne peut être sollicité.',
    check_failed: 'Le site n’a pas pu vérifier cette action au préalable. Elle n’a donc pas été exécutée.',
    over_limit: 'Cette action exigeait plus de travail qu’une seule demande ne le permet.',
    not_needed: 'Le plan n’a finalement pas eu besoin de cette action.',
    script_error: 'Le plan de l’assistant comportait une erreur et s’est arrêté ici.',
    script_limit: 'Le plan exigeait trop de calculs et a été arrêté.',
    script_diverged: 'Le plan ne correspondait plus à ce qui avait été fait et a été arrêté.',
    result_lost:
      'Une modification a été effectuée, mais son résultat est inconnu, et l’étape suivante en avait besoin.',
    reads_between_writes:
      'Le plan vous aurait sollicité pour chaque élément, un par un. Il a donc été arrêté.',
    missing_follow_up: 'L’assistant a omis une étape qui doit suivre.',
    data_too_large: 'Il y avait trop de données à traiter.',
    no_such_data: 'Le plan avait besoin de données absentes de cette conversation.',
    invalid_table: 'Le tableau joint n’a pas pu être lu.',
    plan_outdated:
      'Ce plan a été établi par une version précédente de l’assistant. Il en faut un nouveau pour la suite.',
    other: 'Cette action n’a pas pu être effectuée.',
  },
  limitReasons: {
    limit_run_timeout: 'Je n’ai pas pu terminer cette demande, car elle prenait trop de temps.',
    limit_rounds: 'Je n’ai pas pu terminer cette demande, malgré plusieurs approches.',
    limit_identical_calls:
      'Je n’ai pas pu terminer cette demande, car je répétais sans cesse la même action.',
    other:
      'Je n’ai pas pu terminer cette demande, car elle exige plus de travail que je ne peux en faire en une fois.',
  },
});
