import { sharedErrors, type Topic } from '../translation.js';

export const faults: Topic<'faults'> = ({ count }) => ({
  errors: {
    ...sharedErrors({
      siteFault:
        'Der Assistent ist auf dieser Website nicht richtig eingerichtet. Bitte informieren Sie den Betreiber.',
      connectionLost: 'Die Verbindung brach ab, bevor die Antwort vollständig war.',
      unavailable: 'Der Assistent ist derzeit nicht verfügbar.',
      busy: 'Der Assistent erhält derzeit zu viele Anfragen.',
      noCredit:
        'Die Website hat ihr Kontingent für den Assistenten aufgebraucht. Bitte informieren Sie den Betreiber.',
      tooLong: 'Dieser Chat ist zu lang geworden. Beginnen Sie einen neuen, um fortzufahren.',
      noPlan:
        'Der Assistent konnte dafür keinen brauchbaren Plan erstellen. Formulieren Sie die Anfrage anders.',
    }),
    network_error: 'Der Assistent ist nicht erreichbar. Prüfen Sie Ihre Verbindung.',
    sync_unreachable:
      'Das wurde nicht ausgeführt, weil die Website nicht erreichbar war. Versuchen Sie es erneut.',
    stream_stalled: 'Der Assistent antwortet nicht mehr.',
    unauthorized: 'Melden Sie sich an, um den Assistenten zu nutzen.',
    other: 'Etwas ist schiefgelaufen.',
    upstream_auth_failed:
      'Der Schlüssel der Website für das KI-Modell wurde abgewiesen. Bitte informieren Sie den Betreiber.',
    user_changed: 'Jemand anderes hat sich angemeldet, daher wurde dies nicht fortgesetzt.',
    upload_too_slow:
      'Das Senden Ihrer Nachricht hat zu lange gedauert. Prüfen Sie Ihre Verbindung und versuchen Sie es erneut.',
    forbidden: 'Sie haben hier keinen Zugriff auf den Assistenten.',
    upstream_timeout: 'Der Assistent hat zu lange für die Antwort gebraucht.',
    upstream_rejected: 'Das KI-Modell hat diese Anfrage nicht angenommen.',
    budget_exceeded:
      'Das Nutzungslimit des Assistenten ist vorerst erreicht. Bitte versuchen Sie es später erneut.',
    auth_unavailable:
      'Die Website kann Anmeldungen derzeit nicht prüfen. Bitte versuchen Sie es später erneut.',
    sign_in_not_accepted:
      'Der Assistent funktioniert nicht mit der Anmeldung dieser Website. Bitte informieren Sie den Betreiber.',
    headers_failed:
      'Ihre Anmeldung konnte nicht bestätigt werden. Laden Sie die Seite neu oder melden Sie sich erneut an.',
    body_too_deep:
      'Diese Anfrage ist zu komplex für den Assistenten. Beginnen Sie einen neuen Chat, um fortzufahren.',
    content_filter:
      'Der Inhaltsfilter des KI-Modells hat diese Antwort gestoppt. Formulieren Sie die Anfrage anders.',
    malformed_tool_call: 'Der Assistent konnte eine nötige Aktion nicht starten.',
    empty_reply: 'Der Assistent hat keine Antwort gegeben.',
    repetitive_reply:
      'Der Assistent hat sich ständig wiederholt und wurde gestoppt. Formulieren Sie die Anfrage anders.',
    reply_too_large: 'Die Antwort des Assistenten war zu lang für die Anzeige.',
    approver_failed: 'Die Genehmigungsanfrage konnte nicht gesendet werden.',
    message_too_long: 'Diese Nachricht ist zu lang. Kürzen Sie sie und senden Sie sie erneut.',
    attachments_too_large:
      'Diese Dateien sind zu viel für eine Nachricht. Entfernen Sie einige und senden Sie die Nachricht erneut.',
    storage_failed: 'Der Fortschritt konnte nicht gespeichert werden. Versuchen Sie es gleich noch einmal.',
    storage_full:
      'Der Fortschritt konnte in diesem Browser nicht gespeichert werden. Geben Sie Speicherplatz frei und versuchen Sie es erneut.',
    session_full: 'Dieser Chat ist voll. Beginnen Sie einen neuen, um fortzufahren.',
    record_too_large:
      'Ein Teil dieses Chats ist zu groß zum Speichern. Beginnen Sie einen neuen, um fortzufahren.',
    user_storage_full:
      'Ihr Speicher für Chats ist voll. Löschen Sie einige im Verlauf und versuchen Sie es erneut.',
    no_user: 'Melden Sie sich an, um den Assistenten zu nutzen. Die Website speichert Chats in Ihrem Konto.',
    navigation_failed: 'Die für diese Anfrage nötige Seite konnte nicht geöffnet werden.',
    page_not_ready: 'Die Seite wurde nicht vollständig geladen, daher wurde die Anfrage nicht fortgesetzt.',
    damaged_record:
      'Ein Teil dieses Chats konnte nicht gelesen werden. Beginnen Sie einen neuen, um fortzufahren.',
    part_unavailable:
      'Ein Teil des Assistenten konnte nicht geladen werden. Versuchen Sie es erneut oder laden Sie die Seite neu.',
    newer_format:
      'Dieser Chat wurde mit einer neueren Version gespeichert. Laden Sie die Seite neu oder beginnen Sie einen neuen Chat.',
  },
  refusals: {
    denied: (reason) => (reason ? `Sie haben dies abgelehnt: ${reason}` : 'Sie haben dies abgelehnt.'),
    denied_by_approver: (reason) =>
      reason
        ? `Die zuständige Person hat dies abgelehnt: ${reason}`
        : 'Die zuständige Person hat dies abgelehnt.',
  },
  blockedBy: (title) => `Dies wurde nicht ausgeführt, weil „${title}“ nicht erfolgreich war.`,
  atLine: (line) => `Siehe Zeile ${count(line)} im Code.`,
  mayHaveHappened: (cause) => `${cause} Möglicherweise wurde die Aktion trotzdem ausgeführt.`,
  callNotes: {
    confirmed_by_user: 'Sie haben bestätigt, dass dies ausgeführt wurde.',
    skipped_by_user:
      'Dies wurde möglicherweise ausgeführt. Sie haben entschieden, es nicht erneut auszuführen.',
    page_changed: 'Die Seite hatte sich geändert, daher wurde nichts ausgeführt.',
    approval_expired: 'Dies wurde nicht rechtzeitig genehmigt und daher nicht ausgeführt.',
    awaiting_approval: 'Dies wartet bereits auf Genehmigung und wurde daher nicht erneut angefragt.',
    withdrawn: 'Sie haben diese Anfrage zurückgezogen.',
    removed_by_user: 'Sie haben dies aus dem Plan genommen.',
    unticked: 'Sie haben dies abgewählt.',
    result_unticked:
      'Der Plan endete, weil sein nächster Schritt eine von Ihnen abgewählte Änderung benötigte.',
    changes_requested: 'Sie haben Änderungen am Plan angefordert.',
    plan_required: 'Der Assistent sollte zuerst einen Plan erstellen.',
    invalid_plan: 'Der Plan des Assistenten enthielt einen Fehler, daher wurde nichts davon ausgeführt.',
    already_done: 'Dies war bereits erledigt und wurde daher nicht erneut ausgeführt.',
    not_run: 'Die Anfrage oder ihr Plan endete, bevor dies ausgeführt werden konnte.',
    cut_short: 'Die Anfrage endete, bevor dies abgeschlossen war.',
    cancelled: 'Dies wurde vor dem Abschluss abgebrochen.',
    reconciled: 'Dies wurde unterbrochen, aber die Website hat die Ausführung bestätigt.',
    done_later: 'Eine spätere Anfrage hat diese Änderung vorgenommen.',
    sub_agent_ended: 'Der Unteragent wurde beendet, bevor dies erledigt war.',
    sub_agent_timeout: 'Der Unteragent hat sein Zeitlimit überschritten.',
    tool_error: 'Die Website konnte dies nicht ausführen.',
    tool_busy: 'Die Website war dafür zu stark ausgelastet.',
    tool_threw: 'Auf der Website ist etwas schiefgelaufen.',
    tool_timeout: 'Die Website hat zu lange für die Antwort gebraucht.',
    tool_unavailable: 'Dies ist derzeit nicht verfügbar.',
    too_many_restarts: 'Dies wurde zu oft unterbrochen und daher nicht erneut versucht.',
    invalid_arguments: 'Der Assistent hat falsche Angaben gemacht, daher wurde dies nicht ausgeführt.',
    invalid_result: 'Die Antwort der Website konnte nicht vollständig gelesen werden.',
    unresolved_reference: 'Ein früherer Schritt hat nicht geliefert, was dieser benötigt.',
    unsourced_value:
      'Der Assistent hat eine Angabe verwendet, die weder von Ihnen noch von der Website stammt. Daher wurde dies nicht ausgeführt.',
    wrong_order: 'Der Assistent hat die Schritte falsch geordnet, daher wurde dies nicht ausgeführt.',
    used_after_delete: 'Dies stünde im Konflikt mit einer Löschung und wurde daher nicht ausgeführt.',
    not_permitted: 'Dazu fehlt Ihnen die Berechtigung.',
    rule_denied: 'Diese Website erlaubt das nicht.',
    rate_limited: 'Dies wurde zu oft verwendet. Versuchen Sie es später erneut.',
    no_approver: 'Dies muss jemand anderes genehmigen, aber es kann niemand gefragt werden.',
    check_failed: 'Die Website konnte dies nicht vorab prüfen, daher wurde es nicht ausgeführt.',
    over_limit: 'Dies erforderte mehr Aufwand, als eine Anfrage erlaubt.',
    not_needed: 'Dies war für den Plan doch nicht nötig.',
    script_error: 'Der Plan des Assistenten enthielt einen Fehler und endete daher hier.',
    script_limit: 'Der Plan erforderte zu viel Rechenaufwand und wurde gestoppt.',
    script_diverged: 'Der Plan passte nicht mehr zum bereits Ausgeführten und wurde gestoppt.',
    result_lost:
      'Eine Änderung wurde vorgenommen, aber ihr Ergebnis ist unbekannt, und der nächste Schritt hätte es benötigt.',
    reads_between_writes: 'Der Plan hätte bei jedem Eintrag einzeln nachgefragt und wurde daher gestoppt.',
    missing_follow_up: 'Der Assistent hat einen nötigen Folgeschritt ausgelassen.',
    data_too_large: 'Die Datenmenge war zu groß für die Verarbeitung.',
    no_such_data: 'Der Plan benötigte Daten, die dieser Chat nicht enthält.',
    invalid_table: 'Die angehängte Tabelle konnte nicht gelesen werden.',
    plan_outdated:
      'Dieser Plan stammt von einer früheren Version des Assistenten. Für den Rest ist ein neuer nötig.',
    other: 'Dies konnte nicht ausgeführt werden.',
  },
  limitReasons: {
    limit_run_timeout: 'Ich konnte diese Anfrage nicht abschließen, weil sie zu lange gedauert hat.',
    limit_rounds: 'Ich konnte diese Anfrage nicht abschließen, obwohl ich mehrere Wege versucht habe.',
    limit_identical_calls:
      'Ich konnte diese Anfrage nicht abschließen, weil ich dieselbe Aktion ständig wiederholt habe.',
    other:
      'Ich konnte diese Anfrage nicht abschließen, weil sie mehr Aufwand erfordert, als mir auf einmal erlaubt ist.',
  },
});
